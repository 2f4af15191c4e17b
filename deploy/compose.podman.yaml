# Add this file after compose.yaml under Podman, whose socket accepts neither a seccomp profile's text nor `systempaths`.
services:
  # Podman 4 refuses `host-gateway`. Its name for the host is host.containers.internal.
  server:
    extra_hosts: !reset []
  worker:
    extra_hosts: !reset []
    # Podman's own seccomp profile forbids bubblewrap only to set the host name, so the name is set here.
    hostname: sandbox
    security_opt: !override
      - no-new-privileges:true
      - apparmor=${REDGREEN_APPARMOR:-unconfined}
      - unmask=/proc/*
