# These need root, and fetch a fresh Debian 12 with debootstrap.
EXTRA_DIST += tests/install

check-service: packages test-browsers$(EXEEXT)
	bash $(srcdir)/tests/install/service.sh packages/chicane-server_$(VERSION)_*.deb test-browsers
check-fresh: dist test-browsers$(EXEEXT)
	bash $(srcdir)/tests/install/fresh.sh $(abs_srcdir) $(distdir).tar.gz test-browsers
check-upgrade: all packages
	$(AM_TESTS_ENVIRONMENT) bash $(srcdir)/tests/install/upgrade.sh $(abs_srcdir) \
		packages/*_$(VERSION)_*.deb
LONG_CHECKS += check-service check-fresh check-upgrade
