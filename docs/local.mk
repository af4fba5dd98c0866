EXTRA_DIST += docs/tracks.md
EXTRA_DIST += docs/protocol.md docs/security.md
EXTRA_DIST += docs/driving-model.md docs/proofs.md
EXTRA_DIST += docs/chicanectl.md docs/database.md
dist_man_MANS += docs/man/chicanectl.1
EXTRA_DIST += docs/configuration.md docs/league.md
dist_man_MANS += docs/man/chicaned.8
EXTRA_DIST += docs/web.md
