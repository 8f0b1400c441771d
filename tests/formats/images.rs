//! Image files that are whole, cut short, or of a format that is not read.

use std::io::Cursor;

use mini3d::decode_image;
use mini3d::image::{DynamicImage, ImageFormat, Rgb, RgbImage};

const FORMATS: &[ImageFormat] = &[
    ImageFormat::Png,
    ImageFormat::Jpeg,
    ImageFormat::Tga,
    ImageFormat::Bmp,
    ImageFormat::Gif,
    #[cfg(feature = "hdr")]
    ImageFormat::Hdr,
    #[cfg(feature = "tiff")]
    ImageFormat::Tiff,
    #[cfg(feature = "webp")]
    ImageFormat::WebP,
];

pub fn save(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut image = image.into();
    if format == ImageFormat::Hdr {
        image = image.into_rgb32f().into();
    }
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn noise() -> RgbImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbImage::from_fn(16, 12, |_, _| Rgb([random.u8(..), random.u8(..), random.u8(..)]))
}

fn error(file: &[u8]) -> String {
    decode_image(file).map(drop).unwrap_err().to_string()
}

#[test]
fn a_file_that_is_cut_anywhere_is_an_error_or_has_lost_no_pixel() {
    for &format in FORMATS {
        let file = save(noise(), format);
        let whole = decode_image(&file).unwrap();
        assert_eq!((whole.width(), whole.height()), (16, 12));
        for length in 0..file.len() {
            if let Ok(image) = decode_image(&file[..length]) {
                assert!(image == whole, "{format:?} cut to {length} of {}", file.len());
            }
        }
    }
}

#[test]
fn a_damaged_file_is_an_error_or_an_image() {
    let mut random = fastrand::Rng::with_seed(4);
    for &format in FORMATS {
        let whole = save(noise(), format);
        for _ in 0..300 {
            let mut file = whole.clone();
            // Most of what can go wrong is in the header.
            let end = if random.bool() { 40 } else { file.len() };
            file[random.usize(..end)] = random.u8(..);
            if let Ok(image) = decode_image(&file) {
                assert!(image.as_bytes().len() < 100 << 20, "{format:?}");
            }
        }
    }
}

#[test]
fn a_thumbnail_or_a_trailer_does_not_hide_where_a_jpeg_file_ends() {
    let plain = save(noise(), ImageFormat::Jpeg);
    let length = (plain.len() as u16 + 2).to_be_bytes();
    let file = [&plain[..2], &[0xFF, 0xEF], &length, &plain, &plain[2..]].concat();
    assert!(decode_image(&[&file[..], b"a phone's video \xFF\xE1"].concat()).is_ok());
    assert!(error(&file[..file.len() - 40]).contains("cut short"));
}

#[test]
fn a_size_that_the_file_is_too_short_for_is_refused() {
    let side = 16_000_u16;
    let patched = |format, places: &[usize], bytes: [u8; 2]| {
        let mut file = save(noise(), format);
        places.iter().for_each(|&at| file[at..at + 2].copy_from_slice(&bytes));
        file
    };
    let jpeg = save(noise(), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    // A PNG file's header has a checksum, so it is taken from a real file.
    let tall = save(RgbImage::new(600, 2000), ImageFormat::Png);
    for file in [
        patched(ImageFormat::Gif, &[6, 8], side.to_le_bytes()),
        patched(ImageFormat::Bmp, &[18, 22], side.to_le_bytes()),
        patched(ImageFormat::Tga, &[12, 14], side.to_le_bytes()),
        patched(ImageFormat::Jpeg, &[frame + 5, frame + 7], side.to_be_bytes()),
        [&tall[..33], &save(noise(), ImageFormat::Png)[33..]].concat(),
        #[cfg(feature = "hdr")]
        b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9000 +X 9000\n".to_vec(),
    ] {
        assert!(error(&file).contains("but has only"), "{}", error(&file));
    }
}

#[test]
fn a_large_image_of_one_colour_is_not_too_short() {
    // The GIF encoder is slow.
    for &format in FORMATS.iter().filter(|&&format| format != ImageFormat::Gif) {
        let file = save(RgbImage::new(1040, 1024), format);
        assert_eq!(decode_image(&file).unwrap().width(), 1040, "{format:?}");
    }
}

#[test]
fn a_tga_file_has_alpha_only_if_it_says_so() {
    for (alpha_bits, alpha) in [(0, 255), (8, 7)] {
        let file = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, alpha_bits, 1, 2, 3, 7];
        assert_eq!(decode_image(&file).unwrap().into_rgba8().into_raw(), [3, 2, 1, alpha]);
    }
}

#[test]
fn an_error_for_a_format_says_what_to_do() {
    for (start, advice) in [
        (&b"DDS |\0\0\0"[..], "convert this one to PNG"),
        (b"8BPS\0\x01", "Photoshop"),
        (b"\x76\x2F\x31\x01", "feature `hdr`"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        #[cfg(not(feature = "hdr"))]
        (b"#?RADIANCE\n", "feature `hdr`"),
        #[cfg(not(feature = "tiff"))]
        (b"II*\0", "feature `tiff`"),
        #[cfg(not(feature = "webp"))]
        (b"RIFF\0\0\0\0WEBPVP8 ", "feature `webp`"),
        #[cfg(not(feature = "ktx2"))]
        (b"\xABKTX 20\xBB\r\n\x1A\n", "feature `ktx2`"),
    ] {
        assert!(error(start).contains(advice), "{}", error(start));
    }
}

#[test]
#[cfg(feature = "ktx2")]
fn a_ktx2_file_becomes_plain_pixels() {
    // The header of one level of 4 × 4, where its index lies, and a descriptor that says UASTC.
    let header = [0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0];
    let level = [160, 0, 16, 0, 16, 0];
    let descriptor = [
        44,
        0,
        2 | 40 << 16,
        166 | 1 << 8 | 2 << 16,
        0x0303,
        16,
        0,
        127 << 16,
        0,
        0,
        u32::MAX,
        0,
        0,
        0,
    ];
    let words = [&header[..], &level, &descriptor].concat();
    // A block of one colour: the mode in five bits, and then red, green, blue and alpha.
    let block = 0x17 | u128::from(u32::from_le_bytes([10, 20, 30, 255])) << 5;
    let signature = b"\xABKTX 20\xBB\r\n\x1A\n";
    let file = [signature, mini3d::bytemuck::cast_slice(&words), &block.to_le_bytes()[..]].concat();
    assert_eq!(decode_image(&file).unwrap().into_rgba8().into_raw(), [10, 20, 30, 255].repeat(16));
    (12..file.len()).for_each(|length| assert!(error(&file[..length]).contains("damaged")));
}
