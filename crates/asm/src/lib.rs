//! Assembly text to image, symbols and line map.
