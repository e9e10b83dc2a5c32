# Two schedulers, of which one leads. Change the two images, and see docs/kubernetes.md for the secret.
apiVersion: v1
kind: ConfigMap
metadata: {name: headgate, namespace: headgate}
data:
  headgate.toml: |
    [backends.cluster]
    kind = "kubernetes"
    namespace = "builds"
    image = "registry.example.org/builder:4"
    run = ["./build.sh"]

    [http]
    listen = "0.0.0.0:8470"
    public_url = "http://headgate.headgate.svc:8470"
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: headgate, namespace: headgate}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: headgate}
  template:
    metadata:
      labels: {app.kubernetes.io/name: headgate}
    spec:
      serviceAccountName: headgate
      enableServiceLinks: false # The service would set HEADGATE_PORT and the like.
      securityContext:
        runAsNonRoot: true
        runAsUser: 10000
        fsGroup: 10000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: serve
          image: registry.example.org/headgate:latest
          envFrom: [{secretRef: {name: headgate}}]
          ports: [{name: http, containerPort: 8470}]
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 150}
          livenessProbe: {httpGet: {path: /healthz, port: http}}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 3}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/headgate, readOnly: true}
            - {name: data, mountPath: /var/lib/headgate}
      volumes:
        - {name: config, configMap: {name: headgate}}
        - {name: data, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata: {name: headgate, namespace: headgate}
spec:
  selector: {app.kubernetes.io/name: headgate}
  ports: [{name: http, port: 8470, targetPort: http}]
