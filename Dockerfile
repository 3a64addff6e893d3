FROM python:3.15-slim

RUN --mount=target=/source,rw \
    pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgres,cluster]"

# A new volume takes its owner from the directory that it is mounted on.
RUN useradd --create-home --uid 1000 lookalike \
    && install --directory --owner lookalike --group lookalike /data /home/lookalike/.cache
USER lookalike
ENV LOOKALIKE_DATA_DIR=/data
VOLUME /data /home/lookalike/.cache

EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["lookalike", "serve", "--host", "0.0.0.0"]
