//! The keys and values of tags, each kept once.

use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Words {
    text: String,
    ends: Vec<usize>,
}

impl Words {
    pub fn get(&self, word: u32) -> &str {
        let start = word.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[word as usize]]
    }

    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    pub fn bytes(&self) -> usize {
        self.text.capacity() + self.ends.capacity() * size_of::<usize>()
    }
}

/// Finds words by their hash. Of two with one hash, the second is merely stored again.
#[derive(Default)]
pub(super) struct Lexicon(FxHashMap<u64, u32>);

impl Lexicon {
    pub fn add(&mut self, words: &mut Words, word: &str) -> u32 {
        let new = words.ends.len() as u32;
        let known = *self.0.entry(FxBuildHasher.hash_one(word)).or_insert(new);
        if known != new && words.get(known) == word {
            return known;
        }
        words.text.push_str(word);
        words.ends.push(words.text.len());
        new
    }
}
