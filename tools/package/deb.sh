#!/bin/sh
# deb.sh BUILD VERSION: packs BUILD/deb/root, which `make install` has filled, as a Debian package.
set -eu
version=$2
cd "$1/deb"
architecture=$(dpkg --print-architecture)

strip root/usr/bin/mkbinlog root/usr/lib/libmkbinlog.so.*
strip --strip-debug root/usr/lib/libmkbinlog.a
gzip -9n root/usr/share/man/man1/mkbinlog.1
mv root/usr/share/zsh/site-functions root/usr/share/zsh/vendor-completions

# dpkg-shlibdeps works only beside a source package's control file.
mkdir debian root/DEBIAN
touch debian/control
depends=$(dpkg-shlibdeps -O root/usr/bin/mkbinlog | sed 's/^shlibs:Depends=//')

echo 'activate-noawait ldconfig' >root/DEBIAN/triggers
cat >root/DEBIAN/control <<CONTROL
Package: mkbinlog
Version: $version
Architecture: $architecture
Maintainer: ${MAINTAINER:-The mkbinlog maintainers}
Depends: $depends
Section: database
Priority: optional
Description: write and read MySQL binary logs with no server
 Turns a YAML scenario into the binary logs that MySQL or MariaDB would write,
 and reads, checks and serves real ones. The library and its headers are included.
CONTROL
dpkg-deb --root-owner-group --build root "../mkbinlog_${version}_$architecture.deb"
