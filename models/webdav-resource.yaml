# One name on a WebDAV server, after RFC 4918: 9.3 (MKCOL), 9.6 (DELETE), 9.7 (PUT), 9.8 (COPY), 9.9 (MOVE).
# A file's URL has no final slash and a collection's has one. A server may take one for the other (5.2), so
# the cells where the two spellings cross are skipped.
name: webdav resource
start: absent
events:
  move collection onto itself: {}   # 403: the source and the destination are the same
states:
  absent:                           # `put member` has no parent here: 409
    put: file
    make collection: collection
  file:
    put: file
    copy file: file
    move file: absent
    delete file: absent
    delete collection: skip
    move collection onto itself: skip
  collection:
    put member: collection
    delete collection: absent
    put: skip                       # left undefined by 9.7.2
    copy file: skip
    move file: skip
    delete file: skip
