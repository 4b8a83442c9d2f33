FROM node:26-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
# The image holds what the npm package holds, so that list is kept in one place.
RUN npm pack --silent \
  && npm prune --omit=dev --ignore-scripts \
  && tar --extract --file tribunal-*.tgz \
  && mv node_modules package/

FROM node:26-bookworm-slim
# Git leaves children behind when a fetch is stopped, and tini reaps them.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git tini \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner node --group node --mode 700 /data
COPY --from=build /app/package /app
RUN chmod +x /app/dist/tribunal.js && ln -s /app/dist/tribunal.js /usr/local/bin/tribunal

# The metrics port is on the container's own loopback, where a worker too can answer the health check.
ENV NODE_ENV=production HOST=0.0.0.0 PORT=3000 TRIBUNAL_DATA_DIR=/data TRIBUNAL_METRICS_PORT=9464
USER 1000:1000
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.TRIBUNAL_METRICS_PORT + '/health').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "tribunal"]
CMD ["serve"]
