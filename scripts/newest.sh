#!/usr/bin/env bash
# Runs tests on Node 24, the newest @pulumi/pulumi and a recent CLI, in a copy of this checkout.
# Arguments go to mocha. Without any, it runs what `npm test` does. It needs Go, and either Node 24 or micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

PATH="$(npm run -s engine -- --newest):$PATH"
copy="$(mktemp -d)"
trap 'rm -rf "$copy"' EXIT
git ls-files -z --cached --others --exclude-standard | tar --null --files-from - -cf - | tar -xf - -C "$copy"
cd "$copy"

npm install --save-dev --ignore-scripts --no-audit --no-fund --loglevel=error @pulumi/pulumi@latest
npm run -s build
echo "Node $(node --version), @pulumi/pulumi $(node -p 'require("@pulumi/pulumi/package.json").version'), CLI $(pulumi version)"
if [ $# -eq 0 ]; then npm test; else npx mocha "$@"; fi
