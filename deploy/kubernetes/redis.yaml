# One Redis on a volume. Leave this file out, and set REDIS_URL, to use a managed one.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: bobbin-redis
spec:
  serviceName: bobbin-redis
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: bobbin-redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: bobbin-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7.4
          # maxmemory leaves room under the limit for rewriting the log.
          args: [--appendonly, "yes", --appendfsync, everysec, --maxmemory, 1gb, --maxmemory-policy, noeviction]
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            exec:
              command: [sh, -c, redis-cli ping | grep -q PONG]
            periodSeconds: 5
          livenessProbe:
            tcpSocket: {port: redis}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 5Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: bobbin-redis
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: bobbin-redis}
  ports:
    - {name: redis, port: 6379}
---
# Redis has no password here, so only Bobbin may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bobbin-redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: bobbin-redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: bobbin}
      ports:
        - {port: 6379}
