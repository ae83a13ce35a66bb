ndview_add_test(sparse convert_test.cpp views_test.cpp)
