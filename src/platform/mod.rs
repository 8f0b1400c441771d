//! What differs between platforms: GL contexts, files and threads.
