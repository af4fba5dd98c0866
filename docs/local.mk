dist_doc_DATA = docs/architecture.md docs/chicanectl.md docs/compatibility.md \
	docs/configuration.md docs/database.md docs/desk.md docs/drivers.md \
	docs/driving-model.md docs/fleet.md docs/game.md docs/league.md docs/performance.md docs/proofs.md \
	docs/protocol.md docs/ps1.md docs/race-control.md \
	docs/sdk.md docs/security.md docs/service.md docs/tracks.md \
	docs/events.md docs/web.md
imagedir = $(docdir)/images
dist_image_DATA = docs/images/desk.png docs/images/ps1.png docs/images/race.png docs/images/web.png
dist_man_MANS = docs/man/chicane.1 docs/man/chicane-bot.1 docs/man/chicane-bridge.1 \
	docs/man/chicanectl.1 docs/man/chicaned.8
