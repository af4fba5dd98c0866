EXTRA_DIST += docs/tracks.md
EXTRA_DIST += docs/protocol.md docs/security.md
EXTRA_DIST += docs/driving-model.md docs/proofs.md
