# Any Debian or Ubuntu image with Node 24 or later and npm.
ARG BASE_IMAGE=docker.io/library/node:24-trixie-slim

FROM ${BASE_IMAGE} AS dependencies
WORKDIR /opt/redgreen
COPY package.json package-lock.json .npmrc ./
# The optional secrets name a private registry with its token, and a company's authority. They stay out of every layer.
RUN --mount=type=secret,id=npmrc,target=/root/.npmrc --mount=type=secret,id=certificates \
  if grep -qs BEGIN /run/secrets/certificates; then export NODE_EXTRA_CA_CERTS=/run/secrets/certificates; fi \
  && npm ci --omit=dev --ignore-scripts && npm cache clean --force

FROM ${BASE_IMAGE} AS build
WORKDIR /opt/redgreen
COPY . .
# The clone's modes follow its owner's umask, and the image's user must read every file.
RUN --mount=type=secret,id=npmrc,target=/root/.npmrc --mount=type=secret,id=certificates \
  if grep -qs BEGIN /run/secrets/certificates; then export NODE_EXTRA_CA_CERTS=/run/secrets/certificates; fi \
  && node scripts/run.js prepare && rm -r node_modules /root/.npm && chmod -R a+rX .

FROM ${BASE_IMAGE}
# More Debian packages for the repositories' builds, as in "libvips-dev".
ARG TOOLCHAINS=""
RUN apt-get update \
  && apt-get install --yes --no-install-recommends \
    bubblewrap ca-certificates git python3 python3-pip python3-venv tini util-linux ${TOOLCHAINS} \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 10001 --user-group --home-dir /var/lib/redgreen redgreen \
  && install --directory --owner redgreen --group redgreen --mode 700 /etc/redgreen /var/lib/redgreen \
  && ln --symbolic /opt/redgreen/bin/redgreen.js /usr/local/bin/redgreen
COPY --from=dependencies /opt/redgreen/node_modules /opt/redgreen/node_modules
COPY --from=build /opt/redgreen/dist /opt/redgreen/dist
COPY --from=build /opt/redgreen/bin /opt/redgreen/bin
COPY --from=build /opt/redgreen/package.json /opt/redgreen/app.yml /opt/redgreen/deploy/health.js /opt/redgreen/

ENV HOST=0.0.0.0 PORT=3000 AGENT_WORKER_PORT=3000 AGENT_DATA_DIR=/var/lib/redgreen/data
USER 10001:10001
# The set-up page writes .env into the working folder.
WORKDIR /etc/redgreen
VOLUME ["/etc/redgreen", "/var/lib/redgreen"]
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["node", "/opt/redgreen/health.js"]
ENTRYPOINT ["tini", "--", "redgreen"]
CMD ["serve"]
