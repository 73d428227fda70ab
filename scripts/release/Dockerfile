# Built by build-images, which lays out the context.

FROM scratch AS bare
ARG TARGETARCH
COPY --chmod=755 $TARGETARCH/kubeverdict /usr/local/bin/kubeverdict
COPY LICENSE /usr/local/share/licenses/kubeverdict/LICENSE
# For a --schema-location over HTTPS.
COPY ca-certificates.crt /etc/ssl/certs/
USER 65532:65532
WORKDIR /work
ENTRYPOINT ["/usr/local/bin/kubeverdict"]

# For CI systems, which need a shell, and for --since and --render.
FROM alpine:3.23 AS tools
RUN apk add --no-cache git helm kustomize
COPY --from=bare /usr/local/ /usr/local/
WORKDIR /work
ENTRYPOINT ["/usr/local/bin/kubeverdict"]
