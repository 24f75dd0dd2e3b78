// jemalloc reads this as it starts. libcurl takes a buffer for each request and frees it with the reply, so
// they come and go by the dozen. The default caches hold 20 of a size, and are trimmed after every fourth.
extern "C" {
const char* malloc_conf = "tcache_nslots_small_min:128,tcache_nslots_large:64,tcache_gc_incr_bytes:4000000";
}
