misstep_embed(misstep manual.1 ${CMAKE_CURRENT_LIST_DIR}/manual.1)
