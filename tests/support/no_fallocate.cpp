// Preloaded, this makes every file system one that cannot reserve space, as NFS 3 and ZFS cannot.
#include <sys/types.h>

#include <cerrno>

extern "C" int fallocate(int /*file*/, int /*mode*/, off_t /*offset*/, off_t /*bytes*/) {
  errno = EOPNOTSUPP;
  return -1;
}
