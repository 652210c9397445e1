// Shows a call's pictures, and saves them as one.

import { byId, make, pictureUrl } from "./common.js";

/** A long page comes in pieces, from the top down. @param {string[]} pngs In Base64. */
export async function showPictures(pngs) {
  const tiles = pngs.map((png) => make("img", { src: pictureUrl(png), alt: "Screenshot" }));
  await Promise.all(tiles.map((tile) => tile.decode()));
  const width = Math.max(...tiles.map((tile) => tile.naturalWidth));
  const whole = make("canvas", { width, height: tiles.reduce((sum, tile) => sum + tile.naturalHeight, 0) });
  let top = 0;
  for (const tile of tiles) {
    whole.getContext("2d")?.drawImage(tile, 0, top);
    top += tile.naturalHeight;
  }
  URL.revokeObjectURL(byId("save").href);
  byId("save").href = URL.createObjectURL(await new Promise((resolve) => whole.toBlob((blob) => resolve(/** @type {Blob} */ (blob)))));
  byId("tiles").replaceChildren(...tiles);
  byId("shot").showModal();
}
