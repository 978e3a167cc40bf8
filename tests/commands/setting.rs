//! Setting a problem: `locktable maze` and `locktable cases`.
