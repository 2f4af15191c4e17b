# Add this file after compose.yaml under Podman, whose socket accepts neither a seccomp profile's text nor `systempaths`.
services:
  worker:
    # Podman's own seccomp profile forbids bubblewrap only to set the host name, so the name is set here.
    hostname: sandbox
    security_opt: !override
      - no-new-privileges:true
      - apparmor=${REDGREEN_APPARMOR:-unconfined}
      - unmask=/proc/*
