foreach(part page.html finding.html exchanges.html diagram.svg chart.svg style.css script.js)
  misstep_embed(misstep_report report-${part} ${CMAKE_CURRENT_LIST_DIR}/html/page/${part})
endforeach()
