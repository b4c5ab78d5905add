# PostgreSQL, the API and two workers. See docs/operations.md.

x-waybill: &waybill
  build: .
  # Secrets and other settings.
  env_file:
    - path: waybill.env
      required: false
  environment:
    DATABASE_URL: postgresql://waybill:${POSTGRES_PASSWORD:?Put a password of letters and digits in .env}@postgres/waybill
    WAYBILL_METRICS_TOKEN: ${WAYBILL_METRICS_TOKEN:-}
  volumes:
    - ${WAYBILL_PACK:-./template}:/pack:ro
  depends_on:
    migrate:
      condition: service_completed_successfully
  restart: unless-stopped
  # Longer than WAYBILL_DRAIN_MS and the last commits.
  stop_grace_period: 30s

services:
  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: waybill
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - data:/var/lib/postgresql
    healthcheck:
      # Over TCP, on which the image's temporary first server does not listen.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "waybill"]
      interval: 2s
      retries: 30
    shm_size: 256mb
    restart: unless-stopped

  migrate:
    <<: *waybill
    command: db migrate
    depends_on:
      postgres:
        condition: service_healthy
    restart: "no"

  api:
    <<: *waybill
    command: serve --only api --host 0.0.0.0 --port 4000
    ports:
      - 127.0.0.1:4000:4000

  worker:
    <<: *waybill
    command: serve --only worker --host 0.0.0.0 --port 4000
    deploy:
      replicas: 2

volumes:
  data:
