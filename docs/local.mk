EXTRA_DIST += docs/tracks.md
