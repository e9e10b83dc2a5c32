#!/usr/bin/env python3
"""Runs a real etcd, API server, controller manager and scheduler on loopback, and one node.

    control_plane.py FOLDER

The programs must be on the PATH. FOLDER gets `admin.kubeconfig`, a client certificate for the user `certified`,
each program's log, and `audit.log`. It prints "ready". The line "restart" on its input kills the API server and
starts it again, and the end of its input stops everything. The node is real within closed_machine.py, and a
stand-in elsewhere.
"""
import json
import os
import socket
import subprocess
import sys
import time

from real_node import IMAGE, RealNode
from stand_in_node import Api, Node


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def make_certificate(name, subject, *options):
    subprocess.run(["openssl", "req", "-x509", "-nodes", "-days", "3", "-newkey", "rsa:2048", "-subj", subject,
                    "-keyout", f"{name}.key", "-out", f"{name}.crt", *options], check=True, capture_output=True)


def write_json(name, content):
    with open(name, "w") as file:
        json.dump(content, file)


class ControlPlane:
    def __init__(self):
        self.port, self.store_port, self.peer_port = free_ports(3)
        self.address = f"https://127.0.0.1:{self.port}"
        self.programs = {}
        make_certificate("authority", "/CN=test authority")
        signed = ["-CA", "authority.crt", "-CAkey", "authority.key", "-addext", "basicConstraints=CA:FALSE"]
        make_certificate("server", "/CN=server", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
        make_certificate("admin", "/CN=admin/O=system:masters", *signed)
        make_certificate("certified", "/CN=certified", *signed)
        write_json("admin.kubeconfig", {
            "apiVersion": "v1", "kind": "Config", "current-context": "admin",
            "clusters": [{"name": "test",
                          "cluster": {"server": self.address, "certificate-authority": "authority.crt"}}],
            "users": [{"name": "admin", "user": {"client-certificate": "admin.crt", "client-key": "admin.key"}}],
            "contexts": [{"name": "admin", "context": {"cluster": "test", "user": "admin"}}]})
        write_json("audit-policy.json", {
            "apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["ResponseStarted", "ResponseComplete"],
            "rules": [{"level": "Metadata", "users": ["system:serviceaccount:headgate:headgate"]}]})
        self.api = Api(self.address)

    def launch(self, program, options):
        with open(f"{program}.log", "a") as log:
            self.programs[program] = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", program, *(f"--{key}={value}" for key, value in options.items())],
                stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def check_programs(self):
        for name, program in self.programs.items():
            if program.poll() is not None:
                sys.exit(f"{name} has ended: {subprocess.getoutput(f'tail -n 5 {name}.log')}")

    def wait_for(self, path):
        deadline = time.monotonic() + 120
        while not self.api.attempt("GET", path):
            self.check_programs()
            if time.monotonic() > deadline:
                sys.exit(f"{path} does not answer. The logs are in {os.getcwd()}.")
            time.sleep(0.2)

    def launch_api_server(self):
        self.launch("kube-apiserver", {
            "etcd-servers": f"http://127.0.0.1:{self.store_port}", "secure-port": self.port,
            "bind-address": "127.0.0.1", "advertise-address": "127.0.0.1", "endpoint-reconciler-type": "none",
            "tls-cert-file": "server.crt", "tls-private-key-file": "server.key", "client-ca-file": "authority.crt",
            "authorization-mode": "RBAC", "service-account-issuer": self.address,
            "service-account-key-file": "server.crt", "service-account-signing-key-file": "server.key",
            "service-cluster-ip-range": "10.0.0.0/24", "kubelet-preferred-address-types": "InternalIP",
            "audit-policy-file": "audit-policy.json", "audit-log-path": "audit.log"})
        self.wait_for("/readyz")

    def start(self):
        store, peer = (f"http://127.0.0.1:{port}" for port in (self.store_port, self.peer_port))
        self.launch("etcd", {"data-dir": "etcd", "listen-client-urls": store, "advertise-client-urls": store,
                             "listen-peer-urls": peer, "initial-advertise-peer-urls": peer,
                             "initial-cluster": f"default={peer}"})
        self.launch_api_server()
        client = {"kubeconfig": "admin.kubeconfig", "secure-port": 0, "leader-elect": "false"}
        self.launch("kube-scheduler", client)
        self.launch("kube-controller-manager", {
            **client, "root-ca-file": "authority.crt",
            "controllers": "job,garbagecollector,resourcequota,serviceaccount,namespace,root-ca-cert-publisher",
            "kube-api-qps": 200, "kube-api-burst": 400})
        self.wait_for("/api/v1/namespaces/default/serviceaccounts/default")

    def admit_nodes(self):
        """A new node is tainted as not ready, and the controller that would lift that does not run."""
        for node in json.load(self.api.open("GET", "/api/v1/nodes"))["items"]:
            self.api.insist("PATCH", f"/api/v1/nodes/{node['metadata']['name']}", {"spec": {"taints": []}})

    def run_a_job(self):
        """A Job that has completed shows that the controllers, the scheduler and the node all work."""
        path = "/apis/batch/v1/namespaces/default/jobs"
        self.api.insist("POST", path, {"metadata": {"name": "first"}, "spec": {"template": {"spec": {
            "restartPolicy": "Never", "containers": [{"name": "first", "image": IMAGE, "command": ["true"]}]}}}})
        deadline = time.monotonic() + 90
        while "completionTime" not in (status := json.load(self.api.open("GET", f"{path}/first"))["status"]):
            if time.monotonic() > deadline:
                logs = subprocess.run("tail -n 8 kube*.log", shell=True, capture_output=True, text=True).stdout
                sys.exit(f"The cluster does not run a Job: {status}\n{logs}")
            time.sleep(0.2)

    def kill(self, program):
        self.programs[program].kill()
        self.programs.pop(program).wait()


def main():
    os.chdir(sys.argv[1])
    plane = ControlPlane()
    node = RealNode(plane) if "HEADGATE_REAL_NODE" in os.environ else Node(plane.api)
    try:
        plane.start()
        node.join()
        plane.admit_nodes()
        plane.run_a_job()
        print("ready", flush=True)
        for _ in sys.stdin:
            plane.kill("kube-apiserver")
            plane.launch_api_server()
            print("ready", flush=True)
    finally:
        node.kill_pods()
        for program in list(plane.programs):
            plane.kill(program)


if __name__ == "__main__":
    main()
