# Two replicas, a leading and a standby worker, PostgreSQL and a Dask cluster.
# Set PHOTOS, POSTGRES_PASSWORD and LOOKALIKE_ADMIN_KEY, for instance in a file named .env.

x-image: &image
  build: .
  init: true
  restart: unless-stopped

x-photos: &photos
  type: bind
  source: ${PHOTOS:?Set PHOTOS to the folder of pictures}
  target: /photos
  read_only: true

x-lookalike: &lookalike
  <<: *image
  environment:
    LOOKALIKE_DATABASE_URL: postgresql+psycopg://lookalike@database/lookalike
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    LOOKALIKE_ADMIN_KEY: ${LOOKALIKE_ADMIN_KEY:?Set LOOKALIKE_ADMIN_KEY}
    LOOKALIKE_FEATURES: ${LOOKALIKE_FEATURES:-}
    LOOKALIKE_CLUSTER: tcp://dask-scheduler:8786
  volumes:
    - *photos
    - data:/data
    - models:/home/lookalike/.cache
  depends_on:
    database:
      condition: service_healthy
  deploy:
    replicas: 2

services:
  web:
    <<: *lookalike
    command: [lookalike, serve, /photos, --host, 0.0.0.0, --no-worker]
    ports:
      - 127.0.0.1:8000-8001:8000

  worker:
    <<: *lookalike
    command: [lookalike, worker]
    healthcheck:
      disable: true

  # Dask runs any code that it is sent, so its ports are never published.
  dask-scheduler:
    <<: *image
    command: [dask, scheduler, --no-dashboard]
    healthcheck:
      disable: true

  dask-worker:
    <<: *image
    command: [dask, worker, tcp://dask-scheduler:8786, --no-dashboard, --memory-limit, "0"]
    volumes:
      - *photos
      - models:/home/lookalike/.cache
    healthcheck:
      disable: true

  database:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: lookalike
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, lookalike]
      interval: 5s
      retries: 20

volumes:
  data:
  database:
  models:
