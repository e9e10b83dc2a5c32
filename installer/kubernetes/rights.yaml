# The least that Headgate needs. It runs in one namespace and its builds in another, because whoever can make
# a Job in a namespace can read all of its secrets.
apiVersion: v1
kind: Namespace
metadata: {name: headgate}
---
apiVersion: v1
kind: Namespace
metadata:
  name: builds
  labels: {pod-security.kubernetes.io/enforce: baseline}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: headgate, namespace: headgate}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: headgate, namespace: builds}
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, get, list, watch, delete]}
  # Deleting a pod cancels a build whose Job someone else has deleted.
  - {apiGroups: [""], resources: [pods], verbs: [list, watch, delete]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [events], verbs: [list, watch]}
  # Only a back end with site_variables needs this. Each Job owns the Secret that has its variables.
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: headgate, namespace: builds}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: headgate}
subjects: [{kind: ServiceAccount, name: headgate, namespace: headgate}]
