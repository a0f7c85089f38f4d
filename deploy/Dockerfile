# Build from the repository's root:
#   docker build -f deploy/Dockerfile -t bobbin .
#   docker build -f deploy/Dockerfile -t bobbin:full --target full .
# Add --build-arg VERSION=v1.2.3 for `bobbin version` to print.

FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS="$TARGETOS" GOARCH="$TARGETARCH" \
    go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/bobbin ./cmd/bobbin \
    && mkdir /out/empty

# For code steps and the nodes format: Python, bubblewrap, git and bash.
FROM debian:bookworm-slim AS full
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap ca-certificates git python3 tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 65532 --user-group --home-dir /data --shell /usr/sbin/nologin bobbin \
    && install -d -o 65532 -g 65532 /data /bobbin
COPY --from=build /out/bobbin /usr/local/bin/bobbin
ENV BOBBIN_DATA=/data BOBBIN_LISTEN=0.0.0.0:8080
USER 65532:65532
WORKDIR /bobbin
EXPOSE 8080
# tini reaps what a node's programs leave behind.
ENTRYPOINT ["tini", "--", "bobbin"]
CMD ["serve"]

# The default: the static binary and root certificates, with no shell.
FROM gcr.io/distroless/static-debian12:nonroot AS minimal
COPY --from=build /out/bobbin /usr/local/bin/bobbin
COPY --from=build --chown=65532:65532 /out/empty /data
ENV BOBBIN_DATA=/data BOBBIN_LISTEN=0.0.0.0:8080
USER 65532:65532
WORKDIR /bobbin
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/bobbin"]
CMD ["serve"]
