"""Runs a skill's script in bubblewrap: no network, the pack read-only at /skill, and a scratch folder at /work."""

import io
import os
import selectors
import shutil
import subprocess
import tarfile
import tempfile
import threading
import time
from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from cadau.errors import Invalid, Unavailable
from cadau.i18n import gettext as _
from conversations.agent.limits import SCRIPT_MEMORY_BYTES, SCRIPT_SECONDS
from skills.pack.limits import MIB

NOBODY = 65534
INTERPRETERS = {".py": "python3", ".sh": "bash", ".js": "node", ".mjs": "node", ".rb": "ruby", ".pl": "perl"}
# Programs and libraries only: /usr/src and /usr/local/etc often hold an application's settings.
SYSTEM_PATHS = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/usr/local/bin", "/usr/local/lib", "/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts"),
)
ENVIRONMENT = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": "/tmp", "LANG": "C.UTF-8", "PYTHONUNBUFFERED": "1"}
# The scratch folder is a size-limited tmpfs that ends with the sandbox, so its files leave as a tar on stdout.
# All that the script prints goes to stderr.
RUN_AND_PACK = '"$@" >&2; status=$?; tar -cf - --hard-dereference -C /work . 2>/dev/null; exit $status'

_slots = threading.BoundedSemaphore(4)


@dataclass(frozen=True)
class Limits:
    seconds: float = SCRIPT_SECONDS
    memory_bytes: int = SCRIPT_MEMORY_BYTES
    processes: int = 64
    output_bytes: int = MIB
    scratch_bytes: int = 32 * MIB
    files: int = 50


@dataclass(frozen=True)
class Outcome:
    exit_code: int
    output: bytes
    stopped: str = ""  # why the sandbox ended the script, or held files back
    files: dict[str, bytes] = field(default_factory=dict)


def unavailable() -> str:
    """Why scripts cannot run on this machine, or nothing when they can."""
    if not shutil.which("bwrap"):
        return _("Scripts need the bubblewrap sandbox, and this server does not have it (Linux package bubblewrap).")
    try:
        trial = _run(["true"], {}, {}, "", Limits(seconds=10), ())
        cause = (trial.stopped or trial.output.decode(errors="replace").strip()) if trial.exit_code else None
    except OSError as error:
        cause = str(error)
    return "" if cause is None else _("The script sandbox cannot start on this server: %(cause)s") % {"cause": cause}


def run(
    script: str,
    arguments: Sequence[str] = (),
    *,
    pack: Mapping[str, bytes],
    inputs: Mapping[str, bytes] | None = None,
    stdin: str = "",
    limits: Limits = Limits(),
    hidden: Iterable[Path] = (),
) -> Outcome:
    """Run `pack[script]`, with `inputs` read-only at /input. `hidden` folders stay unseen even under a system path."""
    interpreter = INTERPRETERS.get(PurePosixPath(script).suffix.lower())
    if not interpreter and not pack[script].startswith(b"#!"):
        raise Invalid(
            _("%(path)s has no #! line, and does not end in %(suffixes)s.")
            % {"path": script, "suffixes": ", ".join(INTERPRETERS)}
        )
    if any("\0" in argument for argument in arguments) or sum(map(len, arguments)) > 30_000:
        raise Invalid(_("The script's arguments are too long or hold a NUL character. Pass long text as its input."))
    if reason := unavailable():
        raise Unavailable(reason)
    command = [*filter(None, [interpreter]), f"/skill/{script}", *arguments]
    # Saved on Windows, a shell script or a #! line would take each line's carriage return as part of its last word.
    pack = {
        path: content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n") if _is_for_a_shell(path, content) else content
        for path, content in pack.items()
    }
    with _slots:
        return _run(command, pack, inputs or {}, stdin, limits, hidden)


def _is_for_a_shell(path: str, content: bytes) -> bool:
    return (path.lower().endswith(".sh") or content.startswith(b"#!")) and b"\0" not in content


def _run(
    command: list[str],
    pack: Mapping[str, bytes],
    inputs: Mapping[str, bytes],
    stdin: str,
    limits: Limits,
    hidden: Iterable[Path],
) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="cadau-script-") as name, tempfile.TemporaryFile() as given:
        folder = Path(name)
        _write(folder / "skill", pack)
        _write(folder / "input", inputs)
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        # The kernel does not hold root to a limit on processes.
        user = NOBODY if os.geteuid() == 0 else None
        for path in [folder, *folder.rglob("*")] if user else ():
            os.chown(path, NOBODY, NOBODY)
        with subprocess.Popen(
            [*_bubblewrap(folder, limits, hidden), *_prlimit(limits), "sh", "-c", RUN_AND_PACK, "sh", *command],
            stdin=given,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=ENVIRONMENT,
            user=user,
            group=user,
            extra_groups=[] if user else None,
        ) as process:
            try:
                archive, output, stopped = _watch(process, limits)
            finally:
                process.kill()
    if stopped:
        return Outcome(process.returncode or -1, output[: limits.output_bytes], stopped)
    files = _unpack(archive)
    if len(files) > limits.files:
        stopped = _("Only the first %(limit)s files that the script wrote were kept.") % {"limit": limits.files}
    return Outcome(process.returncode, output, stopped, dict(sorted(files.items())[: limits.files]))


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir()
    for name, content in files.items():
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise Invalid(_("%(path)s is outside the skill's folder.") % {"path": name})
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o755)


def _bubblewrap(folder: Path, limits: Limits, hidden: Iterable[Path]) -> list[str]:
    command = [str(shutil.which("bwrap")), "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"]
    command += ["--die-with-parent", "--new-session", "--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"]
    for system in map(Path, SYSTEM_PATHS):
        link = system.is_symlink() and system.parent == Path("/")
        command += ["--symlink", str(system.readlink())] if link else ["--ro-bind-try", str(system)]
        command.append(str(system))
    for secret in (path.resolve() for path in hidden):
        if secret.is_dir() and any(secret.is_relative_to(system) for system in SYSTEM_PATHS):
            command += ["--tmpfs", str(secret), "--remount-ro", str(secret)]
    command += ["--ro-bind", str(folder / "skill"), "/skill", "--ro-bind", str(folder / "input"), "/input"]
    for scratch in ("/work", "/tmp", "/dev/shm"):
        command += ["--size", str(limits.scratch_bytes), "--tmpfs", scratch]
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/work", "--"]


def _prlimit(limits: Limits) -> list[str]:
    sizes = [f"--data={limits.memory_bytes}", f"--fsize={limits.scratch_bytes}", "--core=0"]
    return ["prlimit", *sizes, f"--nproc={limits.processes}", "--nofile=256", "--", "nice"]


def _watch(process: "subprocess.Popen[bytes]", limits: Limits) -> tuple[bytes, bytes, str]:
    """The archive, the output, and the limit that was passed, if any."""
    assert process.stdout
    assert process.stderr
    archive, output, stopped = bytearray(), bytearray(), ""
    end = time.monotonic() + limits.seconds
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, archive)
        pipes.register(process.stderr, selectors.EVENT_READ, output)
        while not stopped and (pipes.get_map() or process.poll() is None):
            for pipe, _events in pipes.select(0.05 if pipes.get_map() else 0.002):
                if piece := os.read(pipe.fd, MIB):
                    pipe.data.extend(piece)
                else:
                    pipes.unregister(pipe.fileobj)
            if time.monotonic() > end:
                stopped = _("The script was stopped after %(limit)g seconds.") % {"limit": limits.seconds}
            elif len(output) > limits.output_bytes or len(archive) > limits.scratch_bytes + MIB:
                stopped = _("The script was stopped because it printed or wrote too much.")
            elif _memory(process.pid) > limits.memory_bytes:
                stopped = _("The script was stopped because it used over %(limit)s MB of memory.") % {
                    "limit": limits.memory_bytes // MIB
                }
    return bytes(archive), bytes(output), stopped


def _memory(pid: int) -> int:
    """Resident bytes of a process and all below it; prlimit bounds each process alone."""
    total = 0
    with suppress(OSError):
        total += int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(_memory(int(child)) for child in children.read_text().split())
    return total


def _unpack(archive: bytes) -> dict[str, bytes]:
    """Plain files alone, in memory: a link that the script made is never followed."""
    files = {}
    with suppress(tarfile.TarError), tarfile.open(fileobj=io.BytesIO(archive), mode="r:", errors="replace") as tar:
        for member in tar:
            if member.isreg() and not member.issparse() and (content := tar.extractfile(member)):
                files[member.name.removeprefix("./")] = content.read()
    return files
