# It needs two secrets in .env. See docs/operations.md.
name: tribunal

x-tribunal: &tribunal
  build: .
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://tribunal:${POSTGRES_PASSWORD:?set it in .env to the output of openssl rand -hex 32}@postgres/tribunal
    TRIBUNAL_SECRET_KEY: ${TRIBUNAL_SECRET_KEY:?set it in .env to the output of openssl rand -hex 32}
    TRIBUNAL_DATA_DIR: /data
    # HOST in .env says where the port is published, and not where the container listens.
    HOST: 0.0.0.0
    PORT: ${PORT:-3000}
  volumes:
    - mirrors:/data
  depends_on:
    postgres:
      condition: service_healthy
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 40s

services:
  web:
    <<: *tribunal
    command: serve
    ports:
      - ${HOST:-127.0.0.1}:${PORT:-3000}:${PORT:-3000}

  worker:
    <<: *tribunal
    command: worker

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tribunal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to the output of openssl rand -hex 32}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that runs during the first start listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tribunal]
      interval: 5s
      retries: 12

volumes:
  mirrors:
  postgres:
