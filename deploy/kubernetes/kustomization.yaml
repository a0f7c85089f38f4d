# kubectl create secret generic bobbin --from-env-file=.env
# kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bobbin.yaml
  - redis.yaml
# Your own image: Bobbin's, with your home copied to /bobbin.
images:
  - name: bobbin
    newName: registry.example.com/team/bobbin
    newTag: "1"
