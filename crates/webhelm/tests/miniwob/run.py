"""Plays MiniWoB++ episodes through webhelm, and prints each one's reward as the task itself gives it.

Usage: run.py PAGES SEEDS WEBHELM [FLAG...]. TASKS, a variable, can name some of the tasks, between commas.
"""

import http.server
import json
import os
import re
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

from tasks import TASKS

PAGES, SEEDS, COMMAND = sys.argv[1], int(sys.argv[2]), sys.argv[3:]
REWARDS = {}

# Its answer is the wheel's selected item. Once the wheel is still, the page takes that item out and puts it back at every
# mouse event, so no release of a real button reaches it. It is won only if the click comes while the wheel turns.
EXPECTED_LOSSES = {("click-pie", 4)}

# Seeds the problem, lifts the time limit, and reports the reward without its penalty for time.
REFEREE = b"""<script>
core.EPISODE_MAX_TIME = 600000;
const generate = genProblem, end = core.endEpisode;
genProblem = () => { Math.seedrandom(location.search); generate() };
core.endEpisode = (...verdict) => {
  end(...verdict);
  const request = new XMLHttpRequest();
  request.open('POST', location.href, false);
  request.send(WOB_RAW_REWARD_GLOBAL);
};
</script></body>"""


class Pages(http.server.SimpleHTTPRequestHandler):
    def __init__(self, *arguments):
        super().__init__(*arguments, directory=PAGES)

    def answer(self, body):
        self.send_response(200)
        self.send_header("content-type", "text/html")
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        if "?seed=" not in self.path:
            return super().do_GET()
        with open(self.translate_path(self.path), "rb") as page:
            self.answer(page.read().replace(b"</body>", REFEREE))

    def do_POST(self):
        REWARDS.setdefault(self.path, float(self.rfile.read(int(self.headers["content-length"]))))
        self.answer(b"")

    def log_message(self, *_):
        pass


class Agent:
    """All that a task's script gets: our tools, without browser_evaluate, and their replies."""

    def __init__(self):
        self.server = subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self.transcript = []
        client = {"name": "miniwob", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})

    def request(self, method, params):
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=self.server.stdin, flush=True)
        return json.loads(self.server.stdout.readline())["result"]

    def __call__(self, tool, **arguments):
        assert tool != "evaluate"
        result = self.request("tools/call", {"name": f"browser_{tool}", "arguments": arguments})
        reply = "\n".join(block["text"] for block in result["content"])
        self.transcript.append(f"> {tool} {arguments}\n{reply}")
        assert not result.get("isError"), "the call failed"
        return result["content"][0]["text"] if tool == "read" else reply

    def click(self, target, **more):
        reply = self("click", target=target, **more)
        # An icon that loads another picture on hover can be without a box at the release. The reply says so.
        return self("click", target=target, **more) if "had no click on it" in reply else reply

    def fill(self, *pairs):
        return self("fill", fields=[{"target": target, "value": value} for target, value in pairs])


def play(origin, episodes):
    agent, lost = Agent(), set()
    for name, seed in episodes:
        path, agent.transcript = f"/miniwob/{name}.html?seed={seed}", []
        try:
            agent("navigate", url=origin + path)
            agent.click("text=START")
            page = agent("snapshot")
            TASKS[name](agent, json.loads(re.search(r'^".*"$', page, re.M)[0]), page)
        except Exception:
            agent.transcript.append(traceback.format_exc())
        if REWARDS.get(path) != 1:
            lost.add((name, seed))
        details = [] if REWARDS.get(path) == 1 and "VERBOSE" not in os.environ else agent.transcript
        print("\n".join([*details, f"{name} {seed}: reward {REWARDS.get(path)}, {len(agent.transcript)} calls"]))
    agent.server.stdin.close()
    agent.server.wait()
    return lost


def main():
    site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Pages)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    names = os.environ["TASKS"].split(",") if "TASKS" in os.environ else TASKS
    episodes = [(name, seed) for name in names for seed in range(SEEDS)]
    total, queue = len(episodes), threading.Lock()

    def take():
        with queue:
            return episodes.pop(0) if episodes else None

    # Much of an episode is waiting for animations.
    with ThreadPoolExecutor() as pool:
        agents = [pool.submit(play, f"http://127.0.0.1:{site.server_port}", iter(take, None)) for _ in range(min(SEEDS + 1, 3))]
    lost = set().union(*(agent.result() for agent in agents))
    print(f"Won {total - len(lost)} of {total} episodes.")
    if lost - EXPECTED_LOSSES:
        sys.exit(f"Lost {sorted(lost - EXPECTED_LOSSES)}.")


main()
