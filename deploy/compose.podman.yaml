# Goes after compose.yaml under Podman, whose socket takes neither a seccomp profile's text nor `systempaths`.
services:
  worker:
    # Podman's own seccomp profile allows all that bubblewrap does but naming its host, which this makes needless.
    hostname: sandbox
    security_opt: !override
      - no-new-privileges:true
      - apparmor=${REDGREEN_APPARMOR:-unconfined}
      - unmask=/proc/*
