EXTRA_DIST += tests/e2e
TESTS += tests/e2e/tracks.sh
