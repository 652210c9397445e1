#!/bin/sh
for argument; do
  [ "$last" = --profile ] && cp -Rn "${0%/*}/profile/." "$argument"
  last=$argument
done
exec "${0%/*}/real" "$@"
