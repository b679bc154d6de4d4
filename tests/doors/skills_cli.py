"""The npm `skills` command, in a folder and a home of its own, with its telemetry off. It needs Node.js 22."""

import os
import subprocess
from pathlib import Path

PACKAGE = "skills@1.7.4"


class SkillsCli:
    def __init__(self, folder):
        self.tool, self.home, self.project = (Path(folder) / name for name in ("tool", "home", "project"))
        for made in (self.tool, self.home, self.project):
            made.mkdir(parents=True)
        install = ["install", "--silent", "--no-audit", "--ignore-scripts", "--prefix", str(self.tool), PACKAGE]
        subprocess.run(["npm", *install], check=True)
        self.installed = self.project / ".claude" / "skills"

    def run(self, *arguments):
        (self.home / ".claude").mkdir(exist_ok=True)
        done = subprocess.run(
            ["node", str(self.tool / "node_modules/skills/bin/cli.mjs"), *arguments],
            cwd=self.project,
            env={"PATH": os.environ["PATH"], "HOME": str(self.home), "DO_NOT_TRACK": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def add(self, url):
        return self.run("add", url, "-y", "-a", "claude-code", "--copy")
