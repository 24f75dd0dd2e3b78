foreach(part common.sh http.sh socket.sh exec.sh library.jq connections.py)
  misstep_embed(misstep_reproduce ${part} ${CMAKE_CURRENT_LIST_DIR}/runtime/${part})
endforeach()
