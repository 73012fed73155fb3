# A crawl on one machine's containers; docs/workers.md has the commands.
name: prismata

x-prismata: &prismata
  build: .
  depends_on:
    redis:
      condition: service_healthy

services:
  redis:
    image: redis:7-alpine
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 15

  worker:
    <<: *prismata
    command: [worker, --queue, "redis://redis", --study, /study]
    restart: on-failure
    stop_grace_period: 30s
    deploy:
      replicas: ${WORKERS:-3}
    volumes:
      - study:/study

  crawl:
    <<: *prismata
    profiles: [crawl]
    command: [crawl, /seeds.csv, --queue, "redis://redis", --study, /study]
    volumes:
      - study:/study
      - ${SEEDS:-./data/sites.csv}:/seeds.csv:ro

volumes:
  redis:
  study:
