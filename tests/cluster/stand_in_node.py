"""Stands in for a kubelet where only the control plane is under test, so that those tests need no root.

It runs the first container of each pod as a plain process in the current folder, reports its status, and serves
its log to the API server. It expands $(NAME) as Kubernetes does. No image is pulled, and one named "missing"
cannot be. How pods really end is tested on real_node.py.
"""
import contextlib
import http.client
import http.server
import json
import os
import re
import signal
import ssl
import subprocess
import threading
import time
import urllib.error
import urllib.parse
import urllib.request


def in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


class Api:
    def __init__(self, address):
        self.address = address
        tls = ssl.create_default_context(cafile="authority.crt")
        tls.verify_flags = ssl.VERIFY_DEFAULT
        tls.load_cert_chain("admin.crt", "admin.key")
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}),
                                                  urllib.request.HTTPSHandler(context=tls))

    def open(self, verb, path, body=None):
        kind = "application/merge-patch+json" if verb == "PATCH" else "application/json"
        data = json.dumps(body).encode() if body else None
        request = urllib.request.Request(self.address + path, data, {"Content-Type": kind}, method=verb)
        return self.opener.open(request, timeout=15)

    def attempt(self, verb, path, body=None):
        """Whether the call succeeded or, if it is a change, can never succeed."""
        try:
            self.open(verb, path, body).close()
            return True
        except urllib.error.HTTPError as error:
            return verb != "GET" and error.code in (404, 409, 422)
        except OSError:
            return False

    def insist(self, verb, path, body):
        while not self.attempt(verb, path, body):
            time.sleep(0.2)


def expand(text, variables):
    return re.sub(r"\$\$|\$\((\w+)\)", lambda found: variables.get(found[1], found[0]) if found[1] else "$", text)


class Pod:
    def __init__(self, api, manifest):
        self.api = api
        self.name, self.uid = manifest["metadata"]["name"], manifest["metadata"]["uid"]
        self.path = f"/api/v1/namespaces/{manifest['metadata']['namespace']}/pods/{self.name}"
        self.container = manifest["spec"]["containers"][0]
        self.log = f"{self.name}.log"
        self.process = None
        self.doomed = threading.Event()
        self.exited = threading.Event()
        in_background(self.live)

    def tell(self, phase, **state):
        status = {"name": self.container["name"], "image": self.container["image"], "imageID": "", "restartCount": 0,
                  "ready": phase == "Running", "containerID": f"process://{self.uid}", "state": state}
        self.api.insist("PATCH", f"{self.path}/status", {"status": {"phase": phase, "containerStatuses": [status]}})

    def kill(self, number):
        with contextlib.suppress(ProcessLookupError):
            if self.process and not self.exited.is_set():
                os.killpg(self.process.pid, number)

    def run(self):
        variables = {"PATH": "/usr/bin:/bin"}
        for variable in self.container.get("env", []):
            variables[variable["name"]] = expand(variable.get("value", ""), variables)
        message_file = variables["HEADGATE_COMMIT_FILE"] = f"{self.name}.message"
        words = [expand(word, variables) for word in self.container["command"] + self.container.get("args", [])]
        with open(self.log, "wb") as log, open(message_file, "w+") as message:
            self.process = subprocess.Popen(words, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                                            start_new_session=True)
            self.tell("Running", running={})
            while self.process.poll() is None:
                if self.doomed.wait(0.1):
                    self.kill(signal.SIGTERM)
                    time.sleep(0.1)
            self.exited.set()
            code = self.process.returncode
            reason = "Error" if code else "Completed"
            self.tell("Failed" if code else "Succeeded",
                      terminated={"exitCode": code if code >= 0 else 128 - code, "reason": reason,
                                  "message": message.read()})

    def live(self):
        if self.container["image"] == "missing":
            self.tell("Pending", waiting={"reason": "ImagePullBackOff", "message": 'Back-off pulling image "missing"'})
            self.doomed.wait()
            self.tell("Failed", terminated={"exitCode": 137, "reason": "ContainerStatusUnknown"})
        else:
            self.run()
        self.doomed.wait()
        self.api.insist("DELETE", self.path, {"gracePeriodSeconds": 0})


class LogRequest(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        address = urllib.parse.urlsplit(self.path)
        pod = self.server.pods.get(address.path.split("/")[3])
        if not pod or not pod.process:
            self.send_error(404)
            return
        self.send_response(200)
        self.end_headers()
        with open(pod.log, "rb") as log, contextlib.suppress(OSError):
            over, number = False, 0
            while not over:
                over = "follow=true" not in address.query or pod.exited.wait(0.1)
                while (line := log.readline()).endswith(b"\n") or (over and line):
                    number += 1
                    stamp = f"2026-01-01T00:00:00.{number:09}Z " if "timestamps=true" in address.query else ""
                    self.wfile.write(stamp.encode() + line)
                log.seek(-len(line), os.SEEK_CUR)

    def log_message(self, *ignored):
        pass


class LogServer(http.server.ThreadingHTTPServer):
    request_queue_size = 200


class Node:
    def __init__(self, api):
        self.api = api
        self.pods = {}

    def join(self):
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain("server.crt", "server.key")
        server = LogServer(("127.0.0.1", 0), LogRequest)
        server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        server.pods = self.pods
        in_background(server.serve_forever)
        size = {"cpu": "8", "memory": "16Gi", "pods": "250"}
        self.api.insist("POST", "/api/v1/nodes", {"metadata": {"name": "stand-in"}, "status": {
            "allocatable": size, "capacity": size, "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "conditions": [{"type": "Ready", "status": "True"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": server.server_port}}}})
        in_background(self.watch)

    def watch(self):
        while True:
            with contextlib.suppress(OSError, ValueError, http.client.HTTPException):
                for line in self.api.open("GET", "/api/v1/pods?watch=1&fieldSelector=spec.nodeName%3Dstand-in"):
                    event = json.loads(line)
                    if event["type"] != "ERROR":
                        self.see(event["object"])
            time.sleep(0.2)

    def see(self, manifest):
        name = manifest["metadata"]["name"]
        if name not in self.pods:
            self.pods[name] = Pod(self.api, manifest)
        if "deletionTimestamp" in manifest["metadata"]:
            self.pods[name].doomed.set()

    def kill_pods(self):
        for pod in list(self.pods.values()):
            pod.kill(signal.SIGKILL)
