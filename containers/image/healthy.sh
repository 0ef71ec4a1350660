#!/usr/bin/env bash
# Succeeds if the vault is open, the browser is attached and the server listens.
[[ -S $HOME/vault/polder/run/relay.sock ]] && : </dev/tcp/127.0.0.1/7653
