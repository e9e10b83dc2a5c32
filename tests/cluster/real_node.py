"""A real kubelet with containerd and runc, for use within closed_machine.py. Its one image holds BusyBox."""
import hashlib
import io
import json
import shutil
import subprocess
import tarfile
import time
from pathlib import Path

NAME = "real"
ADDRESS = "192.0.2.1"
IMAGE = "localhost/busybox:1"
NETWORK_PLUGINS = Path("/usr/lib/cni")


def archive(files, links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), 0o755
            tar.addfile(entry, io.BytesIO(content))
        for name, target in links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            tar.addfile(entry)
    return packed.getvalue()


def image():
    """In the format of `docker save`. With no command it only waits, so it also serves as each pod's sandbox."""
    tools = set(subprocess.check_output(["busybox", "--list"], text=True).split()) - {"busybox"}
    layer = archive({"bin/busybox": Path(shutil.which("busybox")).read_bytes(), "tmp/.keep": b""},
                    [(f"bin/{tool}", "busybox") for tool in tools])
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    settings = {"os": "linux", "architecture": architecture, "config": {"Cmd": ["sleep", "1d"], "Env": ["PATH=/bin"]},
                "rootfs": {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]}}
    contents = [{"RepoTags": [IMAGE], "Config": "settings", "Layers": ["layer"]}]
    return archive({"layer": layer, "settings": json.dumps(settings).encode(),
                    "manifest.json": json.dumps(contents).encode()})


class RealNode:
    def __init__(self, plane):
        self.plane = plane

    def start_runtime(self):
        here = Path.cwd()
        Path("network").mkdir()
        Path("network/pods.conflist").write_text(json.dumps({"name": "pods", "cniVersion": "1.0.0", "plugins": [
            {"type": "ptp", "ipam": {"type": "host-local", "subnet": "198.51.100.0/24"}}]}))
        Path("containerd.toml").write_text(f"""
            version = 2
            root = "{here}/containerd"
            disabled_plugins = ["io.containerd.internal.v1.opt"]
            [plugins."io.containerd.grpc.v1.cri"]
            sandbox_image = "{IMAGE}"
            restrict_oom_score_adj = true
            cni = {{bin_dir = "{NETWORK_PLUGINS}", conf_dir = "{here}/network"}}""")
        self.plane.launch("containerd", {"config": "containerd.toml"})
        while not Path("/run/containerd/containerd.sock").exists():
            self.plane.check_programs()
            time.sleep(0.1)
        subprocess.run(["ctr", "--namespace", "k8s.io", "images", "import", "-"], input=image(), check=True,
                       stdout=subprocess.DEVNULL)

    def join(self):
        self.start_runtime()
        Path("kubelet.json").write_text(json.dumps({
            "apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration",
            "containerRuntimeEndpoint": "unix:///run/containerd/containerd.sock",
            "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
            "authorization": {"mode": "AlwaysAllow"},
            # It must ask nothing of the machine that it shares.
            "protectKernelDefaults": True, "failSwapOn": False, "makeIPTablesUtilChains": False, "resolvConf": "",
            "oomScoreAdj": int(Path("/proc/self/oom_score_adj").read_text()), "volumePluginDir": "/run/volumes",
            "evictionHard": {"memory.available": "50Mi"}, "imageGCHighThresholdPercent": 100,
            # So that a test need not wait long for a rotation or an eviction.
            "containerLogMaxSize": "200Ki", "containerLogMonitorInterval": "3s", "volumeStatsAggPeriod": "1s"}))
        self.plane.launch("kubelet", {"config": "kubelet.json", "kubeconfig": "admin.kubeconfig", "node-ip": ADDRESS,
                                      "root-dir": Path("kubelet").resolve()})
        self.plane.wait_for(f"/api/v1/nodes/{NAME}")

    def kill_pods(self):
        """They end with the closed machine."""
