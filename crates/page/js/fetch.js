// Fetches a document that a page shows, from a page of the same origin.

/** @param {string} url @returns {Promise<string | null>} Its bytes in Base64, if they are a PDF's. */
export default async function fetchPdf(url) {
  const answer = await fetch(url, { cache: "force-cache" });
  const blob = await answer.blob();
  if (!answer.ok || !(await blob.slice(0, 1024).text()).includes("%PDF-")) return null;
  if (blob.size > 100 * 2 ** 20) throw new Error("it has more than 100 MB");
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(blob);
  });
  return `${reader.result}`.replace(/^[^,]*,/, "");
}
