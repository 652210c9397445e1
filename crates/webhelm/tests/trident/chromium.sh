#!/usr/bin/env bash
# Chromium, but webhelm's injected script meets IE's document mode 5 there. Descriptor 3 is the pipe that brings the commands.
exec "$REAL_CHROMIUM" "$@" 3< <(exec node "$(dirname "$0")/relay.mjs" <&3 3<&- 4>&-)
