add_module(base USES fmt::fmt Threads::Threads LIBRARIES Boost::json CURL::libcurl OpenSSL::Crypto spdlog::spdlog)
add_module(sale USES base LIBRARIES Boost::headers)
add_module(guard USES base)
add_module(http USES base LIBRARIES Boost::headers)
add_module(store USES sale LIBRARIES PkgConfig::libpq PkgConfig::mariadb SQLite::SQLite3)
add_module(gate USES sale LIBRARIES PkgConfig::hiredis)
add_module(engine USES gate store)
add_module(edge USES engine)
add_module(web USES sale LIBRARIES ZLIB::ZLIB)
add_module(feed USES engine web LIBRARIES PkgConfig::rabbitmq)
add_module(api USES edge feed guard http LIBRARIES PkgConfig::prometheus)
add_module(app USES api LIBRARIES CURL::libcurl tomlplusplus::tomlplusplus)
target_compile_definitions(app PUBLIC DOORBUSTER_VERSION="${PROJECT_VERSION}")

# The sanitizers and the lint take each module as one unit, which halves their time. These need their own.
set_source_files_properties(
  base/crypto.cpp http/parser.cpp sale/order_table.cpp store/postgres/connection.cpp store/sqlite/connection.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB scripts CONFIGURE_DEPENDS app/rehearsal/*.html gate/scripts/*.lua store/*/*.sql)
foreach(script ${scripts})
  embed(${script})
endforeach()
embed(${PROJECT_SOURCE_DIR}/docs/openapi.json)
embed_folder(${PROJECT_SOURCE_DIR}/web/console)
embed_folder(${PROJECT_SOURCE_DIR}/web/page)

add_executable(doorbuster app/main.cpp)
target_link_libraries(doorbuster PRIVATE app CLI11::CLI11)

# A purchase is allocated on one thread and freed on another, which glibc's allocator is slow at.
# The sanitizers bring their own.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  find_package(mimalloc REQUIRED)
  target_link_libraries(doorbuster PRIVATE mimalloc)
endif()
