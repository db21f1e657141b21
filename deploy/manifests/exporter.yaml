# Written by `make generate`. Do not edit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-exporter
  namespace: monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reconcile-exporter:monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - ''
  resources:
  - limitranges
  - persistentvolumeclaims
  - pods
  - resourcequotas
  - serviceaccounts
  - services
  verbs:
  - list
  - watch
- apiGroups:
  - admissionregistration.k8s.io
  resources:
  - mutatingwebhookconfigurations
  - validatingwebhookconfigurations
  verbs:
  - list
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resources:
  - customresourcedefinitions
  verbs:
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - daemonsets
  - deployments
  - statefulsets
  verbs:
  - list
  - watch
- apiGroups:
  - batch
  resources:
  - cronjobs
  - jobs
  verbs:
  - list
  - watch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - list
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  - networkpolicies
  verbs:
  - list
  - watch
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - list
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - clusterrolebindings
  - clusterroles
  - rolebindings
  - roles
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: reconcile-exporter:monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: reconcile-exporter:monitoring
subjects:
- kind: ServiceAccount
  name: reconcile-exporter
  namespace: monitoring
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: reconcile-exporter
  namespace: monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
data:
  config.yaml: |
    {}
---
apiVersion: v1
kind: Service
metadata:
  name: reconcile-exporter
  namespace: monitoring
  labels:
    app.kubernetes.io/component: metrics
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
spec:
  selector:
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/instance: reconcile-exporter
  ports:
  - name: metrics
    port: 9741
    targetPort: metrics
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reconcile-exporter
  namespace: monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
    reconcile-exporter/shard: default
spec:
  replicas: 1
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/instance: reconcile-exporter
      app.kubernetes.io/name: reconcile-exporter
      reconcile-exporter/shard: default
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: reconcile-exporter
        app.kubernetes.io/name: reconcile-exporter
        app.kubernetes.io/version: 0.1.0
        reconcile-exporter/shard: default
      annotations:
        checksum/config: 5bce9cf832f06a470802c6cda549f2e0207fdfc146ce0c76bea4f06d316180dd
    spec:
      serviceAccountName: reconcile-exporter
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: exporter
        image: reconcile-exporter:0.1.0
        imagePullPolicy: IfNotPresent
        args:
        - --web.listen-address=:9741
        - --config.file=/etc/reconcile-exporter/config/config.yaml
        - --web.grant-command=reconcile-exporter rbac | kubectl apply -f -
        - --storage.path=/var/lib/reconcile-exporter
        - --storage.retention.time=7d
        - --storage.retention.size=256MiB
        - --log.level=info
        - --log.format=logfmt
        ports:
        - name: metrics
          containerPort: 9741
        startupProbe:
          httpGet:
            path: /healthz
            port: metrics
            scheme: HTTP
          periodSeconds: 2
          timeoutSeconds: 2
          failureThreshold: 60
        livenessProbe:
          httpGet:
            path: /healthz
            port: metrics
            scheme: HTTP
          periodSeconds: 20
          timeoutSeconds: 10
          failureThreshold: 6
        readinessProbe:
          httpGet:
            path: /readyz
            port: metrics
            scheme: HTTP
          periodSeconds: 10
          timeoutSeconds: 5
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 50m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: config
          mountPath: /etc/reconcile-exporter/config
          readOnly: true
        - name: history
          mountPath: /var/lib/reconcile-exporter
      volumes:
      - name: config
        configMap:
          name: reconcile-exporter
      - name: history
        emptyDir: {}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: reconcile-exporter
                  app.kubernetes.io/name: reconcile-exporter
                  reconcile-exporter/shard: default
      nodeSelector:
        kubernetes.io/os: linux
