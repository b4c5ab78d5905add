FROM node:22-bookworm-slim AS build
WORKDIR /opt/waybill
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
ENV NODE_ENV=production
# Under /node_modules, so that a pack in any folder can import "waybill".
WORKDIR /node_modules/waybill
COPY --from=build /opt/waybill/package.json ./
COPY --from=build /opt/waybill/node_modules node_modules
COPY --from=build /opt/waybill/dist dist
COPY --from=build /opt/waybill/template template
RUN ln -s /node_modules/waybill/dist/src/cli/main.js /usr/local/bin/waybill

# The folder of waybill.config.ts: mount it, or copy it in an image that starts from this one.
WORKDIR /pack
USER node
EXPOSE 4000
HEALTHCHECK --interval=10s --start-period=20s \
  CMD ["node", "--eval", "fetch('http://127.0.0.1:4000/readyz').then((it) => process.exit(it.ok ? 0 : 1))"]
ENTRYPOINT ["waybill"]
CMD ["serve", "--host", "0.0.0.0", "--port", "4000"]
