#!/usr/bin/env python3
"""Runs a command where a kubelet can run without touching this machine: in namespaces and cgroups of its own.

    closed_machine.py COMMAND...

The command gets HEADGATE_REAL_NODE. On a machine that cannot do this, it runs as it is, with the cause in
HEADGATE_NO_NODE.
"""
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from real_node import ADDRESS, NAME, NETWORK_PLUGINS

CGROUPS = Path("/sys/fs/cgroup")
CONTROLLERS = ["blkio", "cpu", "cpuacct", "cpuset", "devices", "freezer", "memory", "pids", "systemd"]
UNSHARE = ["unshare", "--cgroup", "--ipc", "--mount", "--net", "--pid", "--uts", "--fork", "--kill-child",
           "--mount-proc"]
# A kubelet insists on these values, which hold for the whole machine. It is shown files that have them.
KERNEL_SETTINGS = {"kernel/keys/root_maxbytes": 25000000, "kernel/keys/root_maxkeys": 1000000, "kernel/panic": 10,
                   "kernel/panic_on_oops": 1, "vm/overcommit_memory": 1, "vm/panic_on_oom": 0}


def run(*words):
    subprocess.run(words, check=True)


def own_cgroups():
    lines = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    paths = {names.removeprefix("name="): path for _, names, path in lines}
    return [CGROUPS / name / paths[name].lstrip("/") for name in CONTROLLERS if name in paths]


def obstacle():
    missing = [name for name in ("kubelet", "containerd", "runc", "busybox", "ip") if not shutil.which(name)]
    if missing or not NETWORK_PLUGINS.is_dir():
        return f"{', '.join(missing) or 'containernetworking-plugins'} must be installed"
    if os.geteuid() != 0 or subprocess.run([*UNSHARE, "true"], capture_output=True).returncode != 0:
        return "it needs root, with the right to make namespaces"
    if sum(os.access(group, os.W_OK) for group in own_cgroups()) < len(CONTROLLERS):
        return "it needs cgroups of version 1, with each controller mounted apart"
    return None


def enter(command):
    groups = [parent / f"headgate-test-{os.getpid()}" for parent in own_cgroups()]

    def join_groups():
        for group in groups:
            (group / "cgroup.procs").write_text(str(os.getpid()))

    with tempfile.TemporaryDirectory(prefix="node") as folder:
        os.chmod(folder, 0o1777)
        try:
            for group in groups:
                group.mkdir()
                for inherited in group.glob("cpuset.[cm][pe][um]s"):
                    inherited.write_text((group.parent / inherited.name).read_text())
            variables = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
            return subprocess.run([*UNSHARE, sys.executable, "-B", __file__, *command], preexec_fn=join_groups,
                                  env={**variables, "HEADGATE_REAL_NODE": "1", "TMPDIR": folder}).returncode
        finally:
            for group in groups:
                remove_cgroup(group)


def remove_cgroup(group):
    """The kernel lets go of a cgroup a moment after its last process has ended."""
    for _ in range(50):
        try:
            for path, _, _ in os.walk(group, topdown=False):
                os.rmdir(path)
            return
        except OSError:
            time.sleep(0.1)


def furnish():
    socket.sethostname(NAME)
    run("ip", "link", "set", "lo", "up")
    run("ip", "address", "add", ADDRESS, "dev", "lo")
    run("mount", "--make-rshared", "/")
    for folder in ("/run", "/var/lib", "/var/log", CGROUPS):
        run("mount", "-t", "tmpfs", "tmpfs", folder)
    for name in CONTROLLERS:
        (CGROUPS / name).mkdir()
        run("mount", "-t", "cgroup", "-o", "none,name=systemd" if name == "systemd" else name, name, CGROUPS / name)
    for name, value in KERNEL_SETTINGS.items():
        shown = Path("/run") / name.replace("/", ".")
        shown.write_text(f"{value}\n")
        run("mount", "--bind", shown, f"/proc/sys/{name}")


def run_as_first_process(command):
    """The first process of a namespace inherits every orphan, and must collect them."""
    child = os.spawnvp(os.P_NOWAIT, command[0], command)
    while True:
        process, status = os.wait()
        if process == child:
            return os.waitstatus_to_exitcode(status)


def main(command):
    if os.getpid() == 1 and "HEADGATE_REAL_NODE" in os.environ:
        furnish()
        return run_as_first_process(command)
    if cause := obstacle():
        os.execvpe(command[0], command, {**os.environ, "HEADGATE_NO_NODE": cause})
    return enter(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
