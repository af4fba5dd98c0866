if HAVE_SERVER
systemdunit_DATA = deploy/chicaned.service deploy/chicaned@.service
sysusersdir = $(prefix)/lib/sysusers.d
sysusers_DATA = deploy/chicane.conf
sampledir = $(pkgdatadir)
dist_sample_DATA = deploy/chicane.ini
CLEANFILES += $(systemdunit_DATA) $(sysusers_DATA)
EXTRA_DIST += deploy/chicaned.service.in deploy/chicane.sysusers deploy/quickstart deploy/demo \
	deploy/demo-fleet deploy/scratch-postgres deploy/build-packages deploy/debian

deploy/chicaned.service: deploy/chicaned.service.in Makefile
	$(AM_V_GEN)$(MKDIR_P) deploy && \
		sed -e 's|[@]bindir@|$(bindir)|' -e 's|[@]sysconfdir@|$(sysconfdir)|' $< >$@
# The template is made from the unit, so that the two have one sandbox.
deploy/chicaned@.service: deploy/chicaned.service
	$(AM_V_GEN)sed -e 's|^Description=.*|&, member %i|' -e 's|^StateDirectory=.*|&-%i|' \
		-e 's|^ExecStart=.*|& --member %i --state-dir %S/chicane-%i|' $< >$@
deploy/chicane.conf: deploy/chicane.sysusers
	$(AM_V_GEN)$(MKDIR_P) deploy && cat $< >$@

# An admin's configuration is never replaced, and never removed once it has been changed.
# It may hold rooms' passwords, so a new folder is closed to others.
INSTALLED_CONFIG = $(DESTDIR)$(sysconfdir)/chicane/chicane.ini
install-data-local:
	$(MKDIR_P) -m 750 '$(dir $(INSTALLED_CONFIG))'
	test -e '$(INSTALLED_CONFIG)' || $(INSTALL_DATA) $(srcdir)/deploy/chicane.ini '$(INSTALLED_CONFIG)'
uninstall-local:
	if cmp -s $(srcdir)/deploy/chicane.ini '$(INSTALLED_CONFIG)'; then rm '$(INSTALLED_CONFIG)'; fi
endif

packages: dist
	$(srcdir)/deploy/build-packages $(distdir).tar.gz packages
.PHONY: packages
