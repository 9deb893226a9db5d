//! The gate's allocator on Linux.
//!
//! Most calls need so little memory that it is cheapest never to reuse any. A payload of a megabyte would take
//! hundreds of page faults, so large blocks come from a region of huge pages.

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

// musl's own allocator maps and unmaps memory for each size of object.
use dlmalloc::GlobalDlmalloc as Usual;

const LARGE: usize = 64 << 10;
const HUGE_PAGE: usize = 2 << 20;
/// What nearly every call touches. One request for these pages costs less than a fault for each.
const USUAL: usize = 32 << 10;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;
static SMALL_BLOCKS: Region = Region::new(128 << 10);
static LARGE_BLOCKS: Region = Region::new(32 << 20);

struct Allocator;

/// Hands out blocks in a row. Once it is full, they come from the usual allocator.
struct Region {
    /// Its address, or 0 while it is not set up.
    start: AtomicUsize,
    size: usize,
    used: AtomicUsize,
}

/// Call it once, before all else.
pub fn expect_small() {
    SMALL_BLOCKS.set_up(1, USUAL, libc::MADV_POPULATE_WRITE);
}

/// Call it once, and only when large input is on its way.
pub fn expect_large() {
    LARGE_BLOCKS.set_up(HUGE_PAGE, LARGE_BLOCKS.size, libc::MADV_HUGEPAGE);
}

impl Region {
    const fn new(size: usize) -> Region {
        Region { start: AtomicUsize::new(0), size, used: AtomicUsize::new(0) }
    }

    /// A kernel that does not take the advice costs only time.
    fn set_up(&self, alignment: usize, advised: usize, advice: libc::c_int) {
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: this maps new memory, and advises on a part of it.
        unsafe {
            let mapped = libc::mmap(std::ptr::null_mut(), self.size + alignment - 1, access, kind, -1, 0);
            if mapped != libc::MAP_FAILED {
                let start = (mapped as usize).next_multiple_of(alignment);
                libc::madvise(start as *mut _, advised, advice);
                self.start.store(start, SeqCst);
            }
        }
    }

    fn claim(&self, layout: Layout) -> Option<*mut u8> {
        let start = Some(self.start.load(SeqCst)).filter(|&start| start != 0)?;
        let place = |used: usize| (start + used).next_multiple_of(layout.align()) - start;
        let end = |used| place(used).checked_add(layout.size()).filter(|&end| end <= self.size);
        Some((start + place(self.used.fetch_update(SeqCst, SeqCst, end).ok()?)) as *mut u8)
    }

    /// The region that holds a block, and the block's offset there.
    fn of(block: *mut u8) -> Option<(&'static Region, usize)> {
        [&SMALL_BLOCKS, &LARGE_BLOCKS].into_iter().find_map(|region| {
            let start = Some(region.start.load(SeqCst)).filter(|&start| start != 0)?;
            Some((region, (block as usize).checked_sub(start).filter(|&offset| offset < region.size)?))
        })
    }

    /// Only the newest block can grow or shrink where it is.
    fn resize(&self, at: usize, from: usize, to: usize) -> bool {
        to <= self.size - at && self.used.compare_exchange(at + from, at + to, SeqCst, SeqCst).is_ok()
    }
}

// SAFETY: `used` gives each part of a region to one block at a time, and all other blocks are the usual allocator's.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let region = if layout.size() < LARGE { &SMALL_BLOCKS } else { &LARGE_BLOCKS };
        region.claim(layout).unwrap_or_else(|| unsafe { Usual.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match Region::of(block) {
            Some((region, at)) => _ = region.resize(at, layout.size(), 0),
            None => unsafe { Usual.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match Region::of(block) {
            None if size < LARGE || LARGE_BLOCKS.start.load(SeqCst) == 0 => {
                return unsafe { Usual.realloc(block, layout, size) };
            }
            Some((region, at)) if region.resize(at, layout.size(), size) => return block,
            _ => {}
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
